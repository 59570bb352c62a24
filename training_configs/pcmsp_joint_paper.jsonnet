// The joint pipeline (table 9). Train pcmsp_spans_paper and pcmsp_relations_paper first.
{
  dataset_reader: { type: 'pcmsp' },
  validation_dataset_reader: { type: 'pcmsp', unseen_in: 'pcmsp/mat_train.json' },
  train_data_path: 'pcmsp/mat_train.json',
  validation_data_path: 'pcmsp/mat_dev.json',
  model: {
    type: 'synthesis_pipeline',
    entity_archive: 'runs/pcmsp_spans_paper',
    relation_archive: 'runs/pcmsp_relations_paper',
  },
  trainer: { type: 'fit', validation_metric: '+rel_plus_f1' },
}
