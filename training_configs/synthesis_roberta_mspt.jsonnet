// The first stage of synthesis_roberta.
(import 'synthesis_roberta.jsonnet') + (import 'synthesis.libsonnet').mspt(epochs=1)
