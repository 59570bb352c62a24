{
  dataset_reader: 'toy',
  train_data_path: 'test_fixtures/toy/lines.txt',
  validation_data_path: self.train_data_path,
  model: { type: 'toy' },
  data_loader: { batch_size: 2, shuffle: true },
  trainer: {
    num_epochs: 4,
    validation_metric: '-loss',
    optimizer: { type: 'adamw', lr: 0.2, parameter_groups: [[['^second'], { lr: 0.1 }]] },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 2 },
    checkpointer: { save_every_num_batches: 2 },
    callbacks: ['toy_kill'],
  },
}
