"""What a topology file may say. These types are the schema."""
