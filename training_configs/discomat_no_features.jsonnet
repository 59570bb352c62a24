// Without the manual features. The encoder still tells numbers, formulas and units apart.
(import 'discomat_ablation.jsonnet') {
  model+: { design+: { regex_feature: 0, frequency_feature: 0, sum_feature: 0 } },
}
