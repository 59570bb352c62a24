(import 'synthesis.libsonnet').network
