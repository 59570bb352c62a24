{ train_data_path: 'examples/demo.xml' }
