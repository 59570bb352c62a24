local data = {
  train_data_path: 'test_fixtures/synthesis/recipe.json',
  validation_data_path: 'test_fixtures/synthesis/recipe.json',
  'validation_dataset_reader.unseen_in': null,
  dataset_reader: 'pcmsp',
};
{
  data: data,
  network: data {
    'trainer.initial_weights': null,
    'model.encoder.model_name': std.extVar('TINY_ENCODER'),
    'model.encoder.max_length': 64,
    'model.quantise': false,
    'trainer.num_epochs': 1,
  },
  mspt: self.network {
    train_data_path: 'test_fixtures/synthesis/mspt.jsonl',
    dataset_reader: 'mspt_as_pcmsp',
  },
}
