(import 'tables.libsonnet').data
