// Snowball 2.0 as Dong and Cole (2023) describe it, with the thresholds of their release.
{
  dataset_reader: {
    type: 'property_sentences',
    default_property: 'band_gap',
    // These groups of training sentences also occur in bandgap_eval2022.jsonl.
    exclude: ['bg0081', 'bg0579'],
  },
  train_data_path: ['bandgap/bandgap_train.jsonl'],
  validation_data_path: 'bandgap/bandgap_dev.jsonl',
  test_data_path: 'bandgap/bandgap_test.jsonl',
  model: {
    type: 'snowball',
    parser: { type: 'subsets', max_subsets: 5000 },
    high_similarity: 0.8,
    low_similarity: null,  // half of high_similarity
    cluster_confidence: 0.8,
    min_confidence: 0,
    similarity: { weights: [0.1, 0.8, 0.1], prefix_length: 1, suffix_length: 1 },
    clustering: { sequence: 'least_similar', join: 'best', rooted: true },
    conditions: [{ name: 'temperature', unit: 'K', specifiers: ['at', 'T'] }],
    learning: {},
  },
  trainer: { type: 'fit', validation_metric: '+record_f1' },
}
