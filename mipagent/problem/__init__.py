"""The form in which every solver sees a model, and the maps between such forms."""
