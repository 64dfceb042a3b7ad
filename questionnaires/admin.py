from django.contrib import admin

from .models import Share

admin.site.register(Share)
