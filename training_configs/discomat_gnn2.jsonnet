// Rebuilds pretrained:tables: the rows, columns and edges of multi-cell tables.
(import 'discomat.libsonnet').shipped(2) {
  model+: { design+: { layers: [[16, 4], [16, 4], [16, 4]], edge_classifier_size: 16 } },
}
