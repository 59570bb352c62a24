// The first stage of synthesis_minilm.
(import 'synthesis_minilm.jsonnet') + (import 'synthesis.libsonnet').mspt(epochs=2)
