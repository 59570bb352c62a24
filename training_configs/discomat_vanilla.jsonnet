// V-DiSCoMaT: no features, constraints or SCC network, on MCC-CI and NC tables only.
local reader = { type: 'discomat', types: ['MCC-CI', 'NC'] };

(import 'discomat_no_features.jsonnet') {
  dataset_reader: reader,
  validation_dataset_reader: reader,
  model+: { partner: null, losses+: { constraint_weight: 0 } },
}
