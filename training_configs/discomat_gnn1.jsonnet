// Rebuilds pretrained:discomat_gnn1: single-cell composition tables and their sample IDs.
(import 'discomat.libsonnet').shipped(1) {
  model+: { design+: { layers: [[16, 4], [16, 4]] } },
  // Headers name most ID lines, so the end-to-end figures hardly tell epochs apart.
  trainer+: { validation_metric: '-loss' },
}
