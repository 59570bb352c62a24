// The one-pass model. Each of three teachers trains on MSPT (synthesis_NAME_mspt) and then on PcMSP
// (synthesis_NAME). They teach the shipped model (synthesis), and together are synthesis_best.
local data = {
  validation_dataset_reader: { type: 'pcmsp', unseen_in: 'pcmsp/mat_train.json' },
  // PcMSP's JSON files merge some entities that its TSV files keep apart.
  train_data_path: 'pcmsp/original/train',
  validation_data_path: 'pcmsp/mat_dev.json',
};
local background(most) =
  ['unlabelled/open_access_papers.jsonl', { type: 'synthesis_background', most: most }];
local rates(heads, encoder) =
  { lr: heads, parameter_groups: [[['transformer'], { lr: encoder, weight_decay: 0.01 }]] };

local small = data {
  dataset_reader: { type: 'synthesis_mixture', reader: 'webanno_tsv', extra: [background(600)] },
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
    optimizer: { type: 'adamw', weight_decay: 0.05 } + rates(2.5e-3, 1.5e-4),
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 60 },
    grad_norm: 5,
    no_grad: ['word_embeddings'],
  },
};

{
  data: data,
  background:: background,
  rates:: rates,
  small: small,

  // The lower eight layers of a base-sized encoder. Sentences that are no synthesis cost it much
  // and teach it little, so it sees few.
  base(model_name):: small {
    dataset_reader+: { extra: [] },
    model+: { encoder+: { model_name: model_name, layers: 8, dropout: 0.2 }, skip_negatives: 0.8 },
    trainer+: { optimizer+: rates(2e-3, 7e-5) },
  },

  // A first stage on MSPT, with its labels turned into PcMSP's.
  mspt(epochs):: {
    dataset_reader+: { reader: 'mspt_as_pcmsp' },
    train_data_path: ['mspt/train.jsonl', 'mspt/dev.jsonl'],
    trainer+: { num_epochs: epochs, initial_weights: null },
  },
}
