// The one-pass model. It is trained in stages, each starting from the run folder of the last:
// synthesis_mspt, then synthesis_best, then synthesis, which synthesis_best teaches.
{
  background:: [['unlabelled/open_access_papers.jsonl', { type: 'synthesis_background', most: 600 }]],
  dataset_reader: { type: 'synthesis_mixture', reader: 'pcmsp', extra: $.background },
  validation_dataset_reader: { type: 'pcmsp', unseen_in: 'pcmsp/mat_train.json' },
  train_data_path: 'pcmsp/mat_train.json',
  validation_data_path: 'pcmsp/mat_dev.json',
  model: {
    type: 'synthesis_graph',
    encoder: {
      model_name: 'sentence-transformers/all-MiniLM-L6-v2',
      max_word_pieces: 4,
      chemistry: true,
      recurrent_size: 128,
      dropout: 0.25,
      word_dropout: 0.08,
    },
    skip_negatives: 0.7,
  },
  data_loader: { batch_sampler: { type: 'bucket', batch_size: 20, padding_noise: 0.1 } },
  trainer: {
    num_epochs: 7,
    validation_metric: ['+ent_f1', '+rel_f1', '+rel_plus_f1'],
    optimizer: {
      type: 'adamw',
      lr: 2.5e-3,
      weight_decay: 0.05,
      parameter_groups: [[['transformer'], { lr: 1.5e-4, weight_decay: 0.01 }]],
    },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 60 },
    grad_norm: 5,
    no_grad: ['word_embeddings'],
  },
}
