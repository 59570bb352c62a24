// A screen of a user's own, from config alone.
local name = { type: 'keywords', words: ['melting point', 'melting temperature', 'melts'] };
local symbol = { pattern: @'\bT ?m\b' };
local value = { type: 'quantity', unit: 'K', min: 200, max: 4000 };

{
  dataset_reader: { type: 'screening_sentences' },
  train_data_path: 'sentences.jsonl',
  model: {
    type: 'sentence_screen',
    name: 'melting_point',
    entities: {
      melting: {
        functions: {
          name: { find: name },
          symbol: { find: symbol },
          no_mention: { find: { type: 'any_of', matchers: [name, symbol] }, found: 'abstain', otherwise: 'no' },
        },
      },
      temperature: {
        functions: {
          value: { find: value, otherwise: 'no' },
          degrees: { find: { pattern: @'\d ?°C' } },
          no_number: { find: { pattern: @'\d' }, found: 'abstain', otherwise: 'no' },
        },
      },
    },
    ensemble: ['melting', 'temperature'],
  },
  trainer: { type: 'fit' },
}
