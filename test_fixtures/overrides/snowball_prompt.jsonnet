{ train_data_path: 'examples/demo.xml', 'model.prompt.answers': std.extVar('SCRATCH') + '/answers.jsonl' }
