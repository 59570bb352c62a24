{
  train_data_path: 'test_fixtures/synthesis/recipe.json',
  validation_data_path: 'test_fixtures/synthesis/recipe.json',
  'validation_dataset_reader.unseen_in': null,
  'model.entity_archive': 'pretrained:synthesis',
  'model.relation_archive': 'pretrained:synthesis',
}
