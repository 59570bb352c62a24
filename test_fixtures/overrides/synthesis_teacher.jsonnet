{
  train_data_path: 'test_fixtures/synthesis/recipe.json',
  validation_data_path: 'test_fixtures/synthesis/recipe.json',
  'validation_dataset_reader.unseen_in': null,
  dataset_reader: 'pcmsp',
  'trainer.initial_weights': null,
  'model.encoder.model_name': std.extVar('TINY_ENCODER'),
  'model.encoder.max_length': 64,
  'model.quantise': false,
  'trainer.num_epochs': 1,
}
