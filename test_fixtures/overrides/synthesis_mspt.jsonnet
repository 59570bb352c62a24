{
  train_data_path: 'test_fixtures/synthesis/mspt.jsonl',
  validation_data_path: 'test_fixtures/synthesis/recipe.json',
  'validation_dataset_reader.unseen_in': null,
  dataset_reader: 'mspt_as_pcmsp',
  'model.encoder.model_name': std.extVar('TINY_ENCODER'),
  'model.encoder.max_length': 64,
  'model.quantise': false,
  'trainer.num_epochs': 1,
}
