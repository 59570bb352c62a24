local data = 'test_fixtures/properties/band_gaps.jsonl';
{ train_data_path: data, validation_data_path: data }
