(import 'synthesis.libsonnet').data { 'model.members': ['pretrained:synthesis', 'pretrained:synthesis'] }
