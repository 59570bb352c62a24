// Asks which records are right in a folder of papers, and adds the answers to the shipped model:
//   PAPERS=my_papers allennlp train training_configs/snowball_prompt.jsonnet
(import 'snowball_bootstrap.jsonnet') + {
  model+: {
    learning+: { bootstrap: false },
    prompt: { answers: 'snowball_answers.jsonl', max_records: 20, max_length: 600 },
  },
}
