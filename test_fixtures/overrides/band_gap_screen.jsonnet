{ train_data_path: 'test_fixtures/screening/band_gaps.jsonl' }
