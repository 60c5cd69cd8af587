"""Links, standard navigation paths and logical documents."""
