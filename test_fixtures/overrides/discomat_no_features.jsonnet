(import 'tables.libsonnet').generated
