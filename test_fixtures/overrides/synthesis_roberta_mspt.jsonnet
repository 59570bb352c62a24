(import 'synthesis.libsonnet').mspt
