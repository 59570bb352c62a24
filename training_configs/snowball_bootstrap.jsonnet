// Adds the phrases that the shipped model is sure of in a folder of unlabelled papers:
//   PAPERS=my_papers allennlp train training_configs/snowball_bootstrap.jsonnet
local shipped = import 'snowball.jsonnet';

shipped {
  dataset_reader: 'papers',
  validation_dataset_reader: shipped.dataset_reader,
  train_data_path: std.extVar('PAPERS'),
  validation_data_path: null,
  model+: { learning: { start_from: 'pretrained:snowball', bootstrap: true } },
}
