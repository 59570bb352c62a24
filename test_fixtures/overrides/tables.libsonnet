local data = 'test_fixtures/tables/tables.jsonl';
{
  data: { train_data_path: data, validation_data_path: data, test_data_path: data },
  network: self.data { 'trainer.num_epochs': 2, 'model.design.layers': [[4, 2]] },
  generated: self.network { 'dataset_reader.generated': 30 },
  transformer: { 'model.encoder.model_name': std.extVar('TINY_ENCODER') },
}
