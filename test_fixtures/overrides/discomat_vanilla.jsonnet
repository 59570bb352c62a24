(import 'tables.libsonnet').network
