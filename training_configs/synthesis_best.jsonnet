// The most accurate config that a CPU trains in minutes. Train synthesis_mspt first.
(import 'synthesis.libsonnet') + {
  trainer+: { initial_weights: 'runs/synthesis_mspt' },
}
