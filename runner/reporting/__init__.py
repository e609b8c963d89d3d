"""Present results in the terminal, as Markdown, HTML, CSV and charts, and in MLflow."""
