// The rule-based baseline, on V-DiSCoMaT's tables: grammars, sums and headers, and no network.
local vanilla = import 'discomat_vanilla.jsonnet';

vanilla {
  model: { type: 'discomat_rules', metrics: vanilla.model.metrics },
  trainer: { type: 'fit', validation_metric: '+material_f1' },
}
