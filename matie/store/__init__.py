"""`matie.db`: what was extracted, what reviewers corrected, and the samples and facts in both."""
