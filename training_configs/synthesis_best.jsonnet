// The most accurate config that a CPU trains in minutes. Train synthesis_mspt first.
(import 'synthesis.libsonnet') + {
  random_seed: 1,
  pytorch_seed: 1,
  trainer+: { initial_weights: 'runs/synthesis_mspt' },
}
