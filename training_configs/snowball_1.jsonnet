// The paper's emulation of Snowball 1.0: no root in the confidence, tight clusters, and no
// clusters founded by bootstrapping.
(import 'snowball_paper.jsonnet') + {
  model+: {
    high_similarity: 0.95,
    low_similarity: 0.65,
    cluster_confidence: 1,
    clustering+: { rooted: false },
  },
}
