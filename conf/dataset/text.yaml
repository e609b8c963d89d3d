# Real texts, from CSV, TSV, JSON Lines, Parquet or plain lines: dataset.path=reviews.csv.
kind: text
path: ???
train_path: null  # If null, `path` is also used for training.
text: auto  # The column of the texts, or a list of two for pairs. `auto` takes a usual name, such as text.
label: auto  # The column of the labels. `auto` takes a usual name, such as label, and null takes none.
tokenizer: null  # A Hub id or a folder. null is the model's own.
max_length: auto  # Longer texts are truncated. `auto` is the most that the tokenizer and the model take.
