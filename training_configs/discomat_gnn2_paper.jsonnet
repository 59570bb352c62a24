// GNN2 as in table 5 of the DiSCoMaT paper.
(import 'discomat.libsonnet').paper(2, encoder_lr=2e-5) {
  model+: {
    design+: { layers: [[128, 6], [128, 4], [64, 4]], frequency_feature: 128 },
    losses+: { constraint_weight: 30, second_task_weight: 1 },
  },
}
