// Without the four constraint penalties.
(import 'discomat_ablation.jsonnet') {
  model+: { losses+: { constraint_weight: 0 } },
}
