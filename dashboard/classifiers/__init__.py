"""What the pages, API and commands of the "you" classifiers share."""
