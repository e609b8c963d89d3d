"""What follows from several measurements: merged repeats, paired ratios, verdicts, rankings and trends."""
