local data = 'test_fixtures/screening/sentences.jsonl';
{ train_data_path: data, validation_data_path: data }
