// The paper's settings (appendix C): Adam, batches of 16, a rate of 5e-5, and 10 to 50 epochs.
// MatBERT is not on Hugging Face: unpack matbert-base-uncased from github.com/lbnlp/MatBERT into
// a folder of that name.
{
  matbert: 'matbert-base-uncased',
  scibert: 'allenai/scibert_scivocab_uncased',
  config(type, encoder, metric, epochs):: {
    dataset_reader: { type: 'pcmsp' },
    validation_dataset_reader: self.dataset_reader + { unseen_in: 'pcmsp/mat_train.json' },
    train_data_path: 'pcmsp/mat_train.json',
    validation_data_path: 'pcmsp/mat_dev.json',
    model: { type: type, encoder: { model_name: encoder, max_length: 512 } },
    data_loader: { batch_sampler: { type: 'bucket', batch_size: 16 } },
    trainer: {
      num_epochs: epochs,
      validation_metric: metric,
      optimizer: {
        type: 'adam',
        lr: 5e-4,
        parameter_groups: [[['transformer'], { lr: 5e-5 }]],
      },
      learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 100 },
      grad_norm: 1,
    },
  },
  // Table 6's runs of the SciBERT tagger on another corpus.
  transfer(corpus):: self.config('synthesis_crf_tagger', self.scibert, '+ent_f1', 30) + {
    dataset_reader: { type: 'standoff_jsonl' },
    validation_dataset_reader: self.dataset_reader,
    train_data_path: corpus + '/train.jsonl',
    validation_data_path: corpus + '/dev.jsonl',
  },
}
