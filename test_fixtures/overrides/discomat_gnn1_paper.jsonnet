local tables = import 'tables.libsonnet';
tables.generated + tables.transformer
