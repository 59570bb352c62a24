// The first stage of synthesis_bert.
(import 'synthesis_bert.jsonnet') + (import 'synthesis.libsonnet').mspt(epochs=1)
