"""What a chapter imports: Chapter, the rules for claims, and the figures' style."""
