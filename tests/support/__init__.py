"""What tests share: ways to run the product and to reach real services."""
