local tables = import 'tables.libsonnet';
tables.data + tables.transformer + { 'trainer.num_epochs': 2 }
