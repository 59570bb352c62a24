// A teacher on MiniLM, which a CPU trains in minutes. Train synthesis_minilm_mspt first.
(import 'synthesis.libsonnet').small {
  random_seed: 3,
  pytorch_seed: 3,
  dataset_reader+: { reader: 'pcmsp' },
  train_data_path: 'pcmsp/mat_train.json',
  trainer+: { initial_weights: 'runs/synthesis_minilm_mspt' },
}
